"""The codemod: form, message, import and verification."""
