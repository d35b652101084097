"""All of Separatrix's computation, on numpy and scipy alone."""
