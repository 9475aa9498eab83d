"""What every request passes through, redirects and retries included."""
