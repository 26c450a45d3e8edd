// A hidden page's own timers are slowed to one a minute. A worker's are not.
setInterval(() => postMessage(null), 5000);
