"""Agent Skills: reading, finding and installing them."""
