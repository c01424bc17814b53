package javax.vecmath;

public abstract class Vector3d {}
