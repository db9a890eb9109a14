places:
  Lab: [2, 1, 1.57]
  workshop: [-1, 2, 3]
  moon: [90000, 0, 0]
  cellar: [0, -99, 0]
actions:
  go-to:
    - go: $room
  fetch:
    - go: $room
    - { server: grip, type: nav2_msgs/action/Grip, goal: { thing: $thing } }
