"""Runs Home Assistant's core and its MQTT integration on a broker. Usage: home_assistant.py FOLDER PORT

It prints every state as a line of JSON, and presses each button that is named on its input.
"""

import asyncio
import json
import logging
import sys
from pathlib import Path

from homeassistant import bootstrap, config_entries, core, core_config, loader
from homeassistant.const import EVENT_STATE_CHANGED


@core.callback
def tell(event):
    if state := event.data["new_state"]:
        print(json.dumps({"entity": state.entity_id, "state": state.state}), flush=True)


async def main(folder, port):
    Path(folder, "configuration.yaml").touch()
    hass = core.HomeAssistant(folder)
    hass.config.skip_pip = True
    loader.async_setup(hass)
    hass.config_entries = config_entries.ConfigEntries(hass, {})
    await bootstrap.async_load_base_functionality(hass)
    await core_config.async_process_ha_core_config(hass, {})
    # Its web server would listen beyond loopback, and MQTT needs it only for uploading certificates.
    hass.config.components.update(["http", "file_upload"])
    hass.bus.async_listen(EVENT_STATE_CHANGED, tell)
    flow = await hass.config_entries.flow.async_init("mqtt", context={"source": "user"})
    other = {"set_client_cert": False, "set_ca_cert": "off", "transport": "tcp"}
    settings = {"broker": "127.0.0.1", "port": int(port), "protocol": "5", "other_settings": other}
    flow = await hass.config_entries.flow.async_configure(flow["flow_id"], settings)
    assert flow["type"] == "create_entry", flow
    hass.set_state(core.CoreState.running)
    while button := (await asyncio.to_thread(sys.stdin.readline)).strip():
        await hass.services.async_call("button", "press", {"entity_id": button}, blocking=True)
    await hass.async_stop(force=True)


logging.basicConfig(level=logging.WARNING)
asyncio.run(main(*sys.argv[1:]))
