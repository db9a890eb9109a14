// vda-5050-lib's virtual vehicle, as it comes, for vehicle.toml. Usage: node vehicle.js PORT METRES_A_SECOND

import { AgvController, VirtualAgvAdapter } from "vda-5050-lib";

const [port, speed] = process.argv.slice(2);
const vehicle = new AgvController(
  { manufacturer: "virtual", serialNumber: "one" },
  { interfaceName: "uagv", vdaVersion: "2.0.0", transport: { brokerUrl: `mqtt://127.0.0.1:${port}` } },
  { agvAdapterType: VirtualAgvAdapter, publishVisualizationInterval: 0 },
  { vehicleSpeed: Number(speed), tickRate: 20 },
);
await vehicle.start();
