app: Settings
steps:
  - do: Tap Not now
    optional: true
  - do: Go to the display settings
  - do: Turn on dark theme
  - switch: Dark theme
    is: on
  - do: Go back
  - do: Open About phone
  - check: The Android version is 14
