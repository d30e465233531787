"""What people really hand in: archives, project folders and a course's bulk download, and the bot in each."""
