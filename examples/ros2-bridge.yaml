# Joins a ROS 2 robot called "tray" to Understudy through the mqtt_client bridge; see docs/robots.md.
# It was written from that package's documentation and source, and has not been run.
# Each payload is JSON in a std_msgs/msg/String.
/**/*:
  ros__parameters:
    broker:
      host: 127.0.0.1
      port: 1883
    client:
      id: tray-bridge
      # Nothing old may be delivered after a break. Kiosks resend what is still wanted.
      clean_session: true
      keep_alive_interval: 10.0
      last_will:
        topic: understudy/tray/status
        message: '{"online": false, "kind": "robot"}'
        qos: 1
        retained: true
    bridge:
      mqtt2ros:
        mqtt_topics:
          - understudy/tray/hold
          - understudy/tray/commands/cancel
          - understudy/tray/commands
        understudy/tray/hold:
          ros_topic: /understudy/hold
          primitive: true
          ros_type: std_msgs/msg/String
          advanced:
            mqtt: { qos: 1 }
            # A node that starts late must still learn of a stop.
            ros: { queue_size: 1, qos: { reliability: reliable, durability: transient_local } }
        understudy/tray/commands/cancel:
          ros_topic: /understudy/cancel
          primitive: true
          ros_type: std_msgs/msg/String
          advanced:
            mqtt: { qos: 1 }
            ros: { queue_size: 100, qos: { reliability: reliable, durability: volatile } }
        understudy/tray/commands:
          ros_topic: /understudy/commands
          primitive: true
          ros_type: std_msgs/msg/String
          advanced:
            mqtt: { qos: 1 }
            ros: { queue_size: 100, qos: { reliability: reliable, durability: volatile } }
      ros2mqtt:
        ros_topics:
          - /understudy/status
          - /understudy/results
          - /understudy/observations
        /understudy/status:
          mqtt_topic: understudy/tray/status
          primitive: true
          ros_type: std_msgs/msg/String
          advanced:
            mqtt: { qos: 1, retained: true }
        /understudy/results:
          mqtt_topic: understudy/tray/results
          primitive: true
          ros_type: std_msgs/msg/String
          advanced:
            mqtt: { qos: 1 }
            ros: { queue_size: 100 }
        /understudy/observations:
          mqtt_topic: understudy/tray/observations
          primitive: true
          ros_type: std_msgs/msg/String
          advanced:
            mqtt: { qos: 1 }
            ros: { queue_size: 100 }
