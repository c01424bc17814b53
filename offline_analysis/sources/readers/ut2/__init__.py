"""Unreal Engine 2 packages: a `.ut2` map, and the packages that hold its meshes."""
