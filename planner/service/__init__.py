"""The planner over ZeroMQ: the messages, the server and a client."""
