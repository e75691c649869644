// Saves the shader of the open Shadertoy page as one JSON file, with the media that it uses inside.
// It reads the page's own shader object, requests files only from the page's own origin, and sends nothing.
(async () => {
  if (typeof gShaderToy === "undefined" || typeof gShaderToy?.Save !== "function") {
    alert("mainimage: There is no shader here. Open a shader's page on shadertoy.com and let it load.");
    return;
  }

  /** @param {{type: string, id: string, filepath: string}} input @returns {string[]} */
  const pathsOf = ({ type, id, filepath }) => {
    if (["texture", "volume", "music", "video"].includes(type)) return [filepath];
    const isCubeA = ["41", "4dX3Rr"].includes(String(id));
    if (type !== "cubemap" || isCubeA) return [];
    const faces = [1, 2, 3, 4, 5].map((face) => filepath.replace(/(_0)?(\.\w+)$/, `_${face}$2`));
    return [filepath, ...faces];
  };

  /** @param {string} path @returns {Promise<string>} */
  const base64Of = async (path) => {
    // This mode also refuses a redirect to another origin.
    const answer = await fetch(path, { mode: "same-origin", signal: AbortSignal.timeout(300000) });
    const blob = await answer.blob();
    if (!answer.ok || blob.size === 0 || blob.type.startsWith("text/html")) throw new Error(path);
    const reader = new FileReader();
    reader.readAsDataURL(blob);
    await new Promise((resolve) => (reader.onloadend = resolve));
    return reader.result.slice(reader.result.lastIndexOf(",") + 1);
  };

  try {
    const shader = { ...gShaderToy.Save() };
    const paths = new Set(shader.renderpass.flatMap((pass) => (pass.inputs ?? []).flatMap(pathsOf)));
    const media = {};
    const missing = [];
    const embed = async (path) => {
      // Shadertoy's other URLs answer with the user's own data, which must not end up in the file.
      const isMedia = /^\/(media|presets)\//.test(new URL(path, location.href).pathname);
      if (!isMedia) throw new Error(path);
      media[path] = await base64Of(path);
    };
    await Promise.all([...paths].map((path) => embed(path).catch(() => missing.push(path))));
    shader.mainimage = { version: 1, media };

    const link = document.createElement("a");
    link.download = `${/^\w+$/.test(shader.info?.id ?? "") ? shader.info.id : "shader"}.json`;
    link.href = URL.createObjectURL(new Blob([JSON.stringify(shader)], { type: "application/json" }));
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60000);
    if (missing.length > 0) alert(`mainimage: The shader was saved without these files:\n${missing.join("\n")}`);
  } catch (error) {
    alert(`mainimage: Cannot save this shader (${error}). Shadertoy may have changed.`);
  }
})();
