"""A level's solid geometry and volumes, and the tests of rays and runs against them."""
