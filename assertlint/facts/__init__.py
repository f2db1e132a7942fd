"""What a module and its package say: scopes, origins of values, exports, calls and handlers."""
