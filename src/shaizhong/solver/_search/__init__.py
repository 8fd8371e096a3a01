"""The search for a strategy. Nothing here is trusted: the certificate checks what comes out."""
