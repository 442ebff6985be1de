"""What runs inside the page's worker."""
