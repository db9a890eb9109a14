# What each of a kiosk's commands means to this robot. Copy it, and put in your map's places. See docs/ros2.md.

# x and y in metres, and the way to face in radians.
places:
  kitchen: [0, 0, 0]
  table_1: [3, 2, 1.57]
  table_2: [3, -2, -1.57]
  lab: [6, 0, 0]
  office: [6, 4, 1.57]
  workshop: [-2, 3, 3.14]

# Each action is a list of steps. $NAME is that one of the command's args.
actions:
  # For the restaurant, with --robot-profile ros2. People load and unload the tray while it waits.
  navigate:
    - go: $place
  load:
    - go: $at
    - { server: wait, type: nav2_msgs/action/Wait, goal: { time: { sec: 20 } }, repeatable: true }
  unload:
    - go: $place
    - { server: wait, type: nav2_msgs/action/Wait, goal: { time: { sec: 20 } }, repeatable: true }

  # For the role in examples/errands.
  go-to:
    - go: $room
  fetch:
    - go: $room
    # Put your arm's action here, such as: { server: grip, type: my_arm/action/Grip, goal: { object: $thing } }
    - { server: wait, type: nav2_msgs/action/Wait, goal: { time: { sec: 20 } }, repeatable: true }
