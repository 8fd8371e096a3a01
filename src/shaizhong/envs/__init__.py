"""Da Hua for researchers: ``dahua_v0`` needs the ``rl`` extra, and ``openspiel`` its own."""
