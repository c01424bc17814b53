"""The map model, the cost model, the search, and the service that offers them."""
