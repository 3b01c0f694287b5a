"""Changes to packs: unsaved edits, and writing them back as the files that a designer would."""
