// The in-page part of the mock Moodle SCORM 1.2 player. moodle.py lists the behaviours that it imitates.
window.installApi = (query, stored) => {
  const values = { "cmi.objectives._count": "0", ...stored };
  const sent = { ...values };
  values["cmi.core.lesson_status"] ||= "not attempted";
  const formats = [
    [/^cmi\.core\.lesson_status$/, /^(passed|completed|failed|incomplete|browsed)$/],
    [/^cmi\.core\.score\.(raw|min|max)$/, /^(\d\d?(\.\d+)?|100)$/],
    [/^cmi\.core\.exit$/, /^(time-out|suspend|logout|)$/],
    [/^cmi\.core\.session_time$/, /^\d{2,4}:\d\d:\d\d$/],
    [/^cmi\.core\.lesson_location$/, /^.{0,255}$/],
    [/^cmi\.suspend_data$/, /^.{0,4096}$/],
    [/^cmi\.objectives\.\d+\.id$/, /^[!-~]{0,255}$/],
    [/^cmi\.objectives\.\d+\.status$/, /^(passed|completed|failed|incomplete|browsed|not attempted)$/],
  ];
  let isOpen = false;
  window.commitUrls = [];

  function store() {
    const changed = Object.entries(values).filter(([name, value]) => sent[name] !== value);
    Object.assign(sent, values);
    const [url, body] = [
      `tracks-${crypto.randomUUID()}?${query}`,
      JSON.stringify(Object.fromEntries(changed)),
    ];
    window.commitUrls.push(url);
    if (!document.hidden) {
      try {
        const request = new XMLHttpRequest();
        request.open("POST", url, false);
        request.send(body);
        return request.status === 200;
      } catch {}
    }
    return navigator.sendBeacon(url, body);
  }

  const calls = {
    LMSInitialize() {
      const wasOpen = isOpen;
      isOpen = true;
      return !wasOpen;
    },
    LMSGetValue: (name) => (isOpen && values[name]) || "",
    LMSSetValue(name, value) {
      const index = Number(name.match(/objectives\.(\d+)/)?.[1] ?? -1);
      const count = Number(values["cmi.objectives._count"]);
      const isValid = formats.some(([names, format]) => names.test(name) && format.test(value));
      if (!isOpen || !isValid || index > count) return false;
      if (index === count) values["cmi.objectives._count"] = String(count + 1);
      values[name] = name.includes("score") ? String(Number(value)) : value;
      return true;
    },
    LMSCommit: () => isOpen && store(),
    LMSFinish() {
      if (!isOpen) return false;
      isOpen = false;
      if (values["cmi.core.lesson_status"] === "not attempted")
        values["cmi.core.lesson_status"] = "completed";
      return store();
    },
  };
  window.called = [];
  window.API = {};
  for (const [name, call] of Object.entries(calls)) {
    window.API[name] = (...args) => {
      window.called.push(name);
      return String(call(...args));
    };
  }
};
