from setuptools import setup

setup(
    name="understudy_ros",
    version="0.2.0",
    packages=["understudy_ros"],
    data_files=[
        ("share/ament_index/resource_index/packages", ["resource/understudy_ros"]),
        ("share/understudy_ros", ["package.xml", "robot.yaml"]),
    ],
    entry_points={"console_scripts": ["bridge = understudy_ros.bridge:main"]},
)
