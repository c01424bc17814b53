"""An analysed map: its graph, its sight, its geometry and its file."""
