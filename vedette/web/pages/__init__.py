"""One router a page. vedette.web.app lists them, and puts sign-in and the CSRF check before the private ones."""
