"""Step 3: evaluate the weights for this scene, and price links as the search asks for them."""
