"""What an installation on Compose or Kubernetes needs before it starts."""
