"""What every package needs: errors, files, arrays, progress and compiled code."""
