"""Makes the weights of ``master``: ``python -m shaizhong.bots._training --help``."""
