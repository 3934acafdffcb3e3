"""What is done to text before it leaves the machine."""
