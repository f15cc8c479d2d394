"""The index: project identity, scanning, the store, linking, history and export."""
