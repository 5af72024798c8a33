// The floor: an Electron window with nothing in it.
const { app, BrowserWindow } = require('electron');

app.setPath('userData', `${process.env.HOME}/blank`);
app
  .whenReady()
  .then(() => new BrowserWindow({ width: 1360, height: 840 }).loadURL('data:text/html,<p data-card>Blank'));
