"""A glossary that is started in the browser: its documents, their build, and its workbench."""
