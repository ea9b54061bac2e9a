import { describe, expect, test } from "vitest";
import { generate, localFile, scratchWorkspace, synthetic } from "../../../../test/support/fixtures.ts";
import { lossOf } from "../../../../test/support/losses.ts";
import { ocrTools } from "../../../../test/support/pp-ocr.ts";
import { needShared, sharedPath } from "../../../../test/support/shared.ts";
import { written } from "../../../../test/support/written.ts";
import { readText } from "./read.ts";

const tools = await ocrTools();
const notice = "Your parcel is on its way\nIt arrives on Friday at 14:30\nTotal paid 96.80";

describe.for(["pp-ocr", "tesseract"])("read by %s", (engine) => {
  async function read(file) {
    await using workspace = await scratchWorkspace();
    return await readText(await file, { ...workspace, tools: tools[engine] });
  }

  test("lines have their text and box, and a missing model is named", async () => {
    const { ocr, notices, losses } = await read(written([{ text: notice, x: 100, y: 150 }]));
    expect([ocr.engine, ocr.text, losses]).toEqual([engine, notice, []]);
    expect(notices).toEqual(engine === "tesseract" ? [expect.stringContaining("PP-OCRv6")] : []);
    const near = (value) => expect.toSatisfy((found) => Math.abs(found - value) < 14);
    expect(ocr.lines[0].box).toEqual([near(97), near(150), near(340), near(34)]);
  });

  test.for([
    ["turned right", { after: "transpose=clock" }],
    ["turned left", { after: "transpose=cclock" }],
    ["upside down", { after: "hflip,vflip" }],
    ["skewed", { after: "rotate=0.2:ow=rotw(0.2):oh=roth(0.2):c=white" }],
    ["in dark mode", { paper: "0x181818", ink: "d0d0d0" }],
  ])("text that is %s", async ([, style]) => {
    expect((await read(written([{ text: notice }], style))).ocr.text).toBe(notice);
  });

  test("a chat with light and dark bubbles has a side for each turn", async () => {
    const turns = ["Are you coming tonight?", "Yes, around eight", "Please bring the charger", "I will, see you there"];
    const before = turns
      .map((_, i) => `drawbox=${i % 2 ? 400 : 10}:${15 + 90 * i}:380:70:${i % 2 ? "0x0a60ff" : "0xe4e4e8"}:fill`)
      .join();
    const writings = turns.map((text, i) => ({
      text,
      x: i % 2 ? 420 : 30,
      y: 35 + 90 * i,
      colour: i % 2 ? "ffffff" : "000000",
    }));
    expect((await read(written(writings, { size: "800x400", height: 28, before }))).ocr.text).toBe(
      turns.map((text, i) => `${i % 2 ? "Right" : "Left"}: ${text}`).join("\n"),
    );
  });

  test("a very long screenshot has every line once", async () => {
    const lines = Array.from({ length: 24 }, (_, index) => `Message number ${index + 20}`);
    const file = written(
      lines.map((text, index) => ({ text, y: 40 + index * 370 })),
      { size: "480x9000" },
    );
    expect((await read(file)).ocr.text).toBe(lines.join("\n\n"));
  });

  test.for([
    ["Russian", "Ваш заказ отправлен\nОплата не прошла"],
    ["Ukrainian", "Ваше замовлення вже їде до Києва"],
    ["Arabic", "تم شحن طلبك اليوم"],
    ["Persian", "سفارش شما چهار روز دیگر"],
    ["Arabic with its own digits", "تم تحويل مبلغ ٣٧٩ ريال إلى حسابك"],
    ["Turkish", "Siparişiniz yarın öğleden sonra teslim edilecek"],
    ["Vietnamese", "Chuyển khoản thành công\nTổng cộng: 350.000"],
    ["German", "Die Überweisung wurde ausgeführt"],
    ["Thai", "ร้านปิดเวลา 21 นาฬิกาทุกวัน"],
    ["Tamil", "பணம் வெற்றிகரமாக செலுத்தப்பட்டது"],
    ["Bengali", "টাকা সফলভাবে পাঠানো হয়েছে"],
    ["Korean", "주문하신 상품이 발송되었습니다"],
    ["Hindi", "आपका सामान भेज दिया गया है"],
  ])("%s is read unasked, beside English", async ([, text]) => {
    const { ocr } = await read(written([{ text: "Order status" }, { text, y: 120 }], { size: "1000x320" }));
    expect(ocr.text).toBe(`Order status\n\n${text}`);
  });

  test("a pattern gets no text", async () => {
    const path = await generate("fractal.png", [...synthetic("mandelbrot=s=480x360"), "-frames:v", "1"]);
    expect(await read(localFile(path))).toMatchObject({ ocr: { text: "", lines: [] }, losses: [] });
  });

  test("a real photo gets no text", async (context) => {
    needShared(context);
    const reading = await read(localFile(sharedPath("media/formats/multi-image.heic")));
    expect(reading).toMatchObject({ ocr: { text: "" }, losses: [] });
  });
});

test("lines that cannot be read are a loss", async () => {
  await using workspace = await scratchWorkspace();
  const file = await written([{ text: "Order status\nთქვენი შეკვეთა გაიგზავნა დღეს\nგადახდა წარმატებით შესრულდა" }]);
  const { ocr, losses } = await readText(file, { ...workspace, tools: tools["pp-ocr"] });
  expect([ocr.text, losses]).toEqual([
    "Order status\n[Unreadable]\n[Unreadable]",
    [lossOf("unreadText", /^2 lines of text could not be read/)],
  ]);
});
