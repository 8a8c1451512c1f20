/** Gives the sandboxed page its only way out. */
import { contextBridge, ipcRenderer, webUtils } from 'electron';
import { NOTICE_CHANNEL, REQUEST_CHANNEL } from './contract/channels.ts';
import type { Bridge, Notice } from './contract/ipc.ts';

const bridge: Bridge = {
  request: (name, argument) => ipcRenderer.invoke(REQUEST_CHANNEL, name, argument),
  listen: (listener) => ipcRenderer.on(NOTICE_CHANNEL, (_, notice: Notice) => listener(notice)),
  pathOf: (file) => webUtils.getPathForFile(file as File),
};

contextBridge.exposeInMainWorld('spillway', bridge);
