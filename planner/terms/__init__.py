"""What a bot can mind or want: the terms, the inputs of weights, and the profiles that mix them."""
