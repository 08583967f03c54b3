"""The minimum browser versions. web/src/runtime/fallback.js detects the features that require them."""

# Pyodide determines the minimum for Chrome and Safari. The style sheets' :has() determines Firefox's.
MIN_VERSIONS = {"Chrome": "112", "Edge": "112", "Firefox": "121", "Safari": "16.4"}

ESBUILD_TARGETS = [name.lower() + version for name, version in MIN_VERSIONS.items()]
MIN_VERSIONS_TEXT = (
    ", ".join(f"{name} {version}" for name, version in MIN_VERSIONS.items()) + ", or anything newer"
)
