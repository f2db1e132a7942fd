"""What is found near an assert that makes its fix take the plain form."""
