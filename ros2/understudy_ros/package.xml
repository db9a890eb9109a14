<?xml version="1.0"?>
<package format="3">
  <name>understudy_ros</name>
  <version>0.2.0</version>
  <description>Carries out an Understudy kiosk's commands as Nav2 goals and other ROS 2 actions.</description>
  <maintainer email="none@example.invalid">The Understudy project</maintainer>
  <license>None yet</license>

  <exec_depend>action_msgs</exec_depend>
  <exec_depend>nav2_msgs</exec_depend>
  <exec_depend>python3-paho-mqtt</exec_depend>
  <exec_depend>python3-yaml</exec_depend>
  <exec_depend>rclpy</exec_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
