"""The review filter: rate findings against the code before anyone reads them."""
