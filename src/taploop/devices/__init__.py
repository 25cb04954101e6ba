"""Android phones, web pages and AndroidWorld, each as a `Device`."""
