"""A table: seats, host and clock. Commands become events, and events become views. No I/O."""
