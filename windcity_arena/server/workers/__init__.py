"""The processes that run what teams upload, and the threads of the web process that supervise them."""
