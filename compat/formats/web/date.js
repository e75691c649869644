// Returns Shadertoy's iDate.
function dateNow() {
  const now = new Date();
  const seconds = 3600 * now.getHours() + 60 * now.getMinutes() + now.getSeconds() + now.getMilliseconds() / 1000;
  return [now.getFullYear(), now.getMonth(), now.getDate(), seconds];
}
