"""A best response to a policy that can only be asked, grown for as long as there is time."""
