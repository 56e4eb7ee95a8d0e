"""The leaderboard: results files to figures, tables and the page. It never imports the engine."""
