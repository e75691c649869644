// "tiles.glsl"
// Licence: no licence stated
// Gives the shader what Unity does not. Add it to the object whose material has the shader.
// The mouse is right where that object fills the screen. It needs the Input Manager.
using System;
using UnityEngine;

[RequireComponent(typeof(Renderer))]
public class InputsOf_tiles : MonoBehaviour
{
    Material material;
    readonly Vector4[] sizes = new Vector4[4];
    Texture2D keyboard;
    readonly byte[] keys = new byte[256 * 3]; // Rows: held, just pressed, toggled.
    Vector4 mouse;
    int frame;

    void Start()
    {
        material = GetComponent<Renderer>().material;
        Bind(0, LoadTexture("quarters", false), FilterMode.Bilinear, TextureWrapMode.Repeat);
        material.SetVectorArray("iChannelResolution", sizes);
    }

    void Update()
    {
        var pointer = new Vector2(Mathf.Floor(Input.mousePosition.x), Mathf.Floor(Input.mousePosition.y));
        bool isHeld = Input.GetMouseButton(0), isNew = Input.GetMouseButtonDown(0);
        if (isNew) mouse = new Vector4(pointer.x, pointer.y, pointer.x, pointer.y);
        if (isHeld) mouse = new Vector4(pointer.x, pointer.y, mouse.z, mouse.w);
        material.SetVector("iMouse", new Vector4(mouse.x, mouse.y, isHeld ? mouse.z : 0 - mouse.z, isNew ? mouse.w : 0 - mouse.w));
        material.SetVector("iPointer", new Vector4(pointer.x, pointer.y, 1, 0));

        DateTime now = DateTime.Now;
        material.SetVector("iDate", new Vector4(now.Year, now.Month - 1, now.Day, (float)now.TimeOfDay.TotalSeconds));
        material.SetInt("iFrame", frame++);
        material.SetFloat("iFrameRate", Time.smoothDeltaTime > 0 ? 1 / Time.smoothDeltaTime : 60);
        if (keyboard != null) UpdateKeyboard();
    }

    void Bind(int channel, Texture texture, FilterMode filter, TextureWrapMode wrap)
    {
        texture.filterMode = filter;
        texture.wrapMode = wrap;
        texture.anisoLevel = 0;
        material.SetTexture("iChannel" + channel, texture);
        if (!(texture is Cubemap))
            sizes[channel] = new Vector4(texture.width, texture.height, texture is Texture3D volume ? volume.depth : 1, 0);
    }

    static byte[] Read(string file) => Resources.Load<TextAsset>("tiles/" + file).bytes;

    // All textures are linear, so that the shader gets the files' numbers as they are.
    static Texture2D LoadTexture(string file, bool hasMipmaps)
    {
        var texture = new Texture2D(1, 1, TextureFormat.RGBA32, hasMipmaps, true);
        texture.LoadImage(Read(file));
        return texture;
    }

    static Cubemap LoadCubemap(string[] files, bool hasMipmaps)
    {
        Cubemap cubemap = null;
        for (int face = 0; face < 6; face++)
        {
            Texture2D picture = LoadTexture(files[face], false);
            int side = picture.width;
            if (face == 0)
            {
                cubemap = new Cubemap(side, UnityEngine.Experimental.Rendering.GraphicsFormat.R8G8B8A8_UNorm,
                    hasMipmaps ? UnityEngine.Experimental.Rendering.TextureCreationFlags.MipChain : 0);
            }
            // A texture's rows run upwards, and a face's downwards.
            Color[] upwards = picture.GetPixels(), downwards = new Color[upwards.Length];
            for (int row = 0; row < side; row++) Array.Copy(upwards, row * side, downwards, (side - 1 - row) * side, side);
            cubemap.SetPixels(downwards, (CubemapFace)face);
        }
        cubemap.Apply();
        return cubemap;
    }

    // ShaderToy's format: a header of 20 bytes, then one or four bytes a texel.
    static Texture3D LoadVolume(string file, bool hasMipmaps)
    {
        byte[] bytes = Read(file);
        var volume = new Texture3D(BitConverter.ToInt32(bytes, 4), BitConverter.ToInt32(bytes, 8), BitConverter.ToInt32(bytes, 12),
            bytes[16] == 1 ? TextureFormat.R8 : TextureFormat.RGBA32, hasMipmaps);
        volume.SetPixelData(bytes, 0, 20);
        volume.Apply();
        return volume;
    }

    static Texture2D MakeBlack()
    {
        var texture = new Texture2D(1, 1, TextureFormat.RGBA32, false, true);
        texture.SetPixel(0, 0, Color.black);
        texture.Apply();
        return texture;
    }

    Texture2D MakeKeyboard()
    {
        if (keyboard == null) keyboard = new Texture2D(256, 3, TextureFormat.R8, false, true);
        return keyboard;
    }

    void UpdateKeyboard()
    {
        for (int code = 0; code < 256; code++)
        {
            KeyCode key = KeyOf(code);
            bool isNew = Input.GetKeyDown(key);
            keys[code] = (byte)(Input.GetKey(key) ? 255 : 0);
            keys[256 + code] = (byte)(isNew ? 255 : 0);
            if (isNew) keys[512 + code] ^= 255;
        }
        keyboard.LoadRawTextureData(keys);
        keyboard.Apply();
    }

    // Shaders count keys as JavaScript does.
    static KeyCode KeyOf(int code)
    {
        if (code >= 'A' && code <= 'Z') return KeyCode.A + (code - 'A');
        if (code >= '0' && code <= '9') return KeyCode.Alpha0 + (code - '0');
        if (code >= 96 && code <= 105) return KeyCode.Keypad0 + (code - 96);
        if (code >= 112 && code <= 123) return KeyCode.F1 + (code - 112);
        switch (code)
        {
            case 8: return KeyCode.Backspace;
            case 9: return KeyCode.Tab;
            case 13: return KeyCode.Return;
            case 16: return KeyCode.LeftShift;
            case 17: return KeyCode.LeftControl;
            case 18: return KeyCode.LeftAlt;
            case 27: return KeyCode.Escape;
            case 32: return KeyCode.Space;
            case 33: return KeyCode.PageUp;
            case 34: return KeyCode.PageDown;
            case 35: return KeyCode.End;
            case 36: return KeyCode.Home;
            case 37: return KeyCode.LeftArrow;
            case 38: return KeyCode.UpArrow;
            case 39: return KeyCode.RightArrow;
            case 40: return KeyCode.DownArrow;
            default: return KeyCode.None;
        }
    }
}
