package cz.cuni.amis.pogamut.base.component.exception;

@SuppressWarnings("serial")
public class ComponentException extends RuntimeException {}
