"""How a choice that was made on some people fares on others."""
