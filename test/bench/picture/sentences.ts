/** Model-written notices in each language. Settings were chosen on the first font of each, and the others are held out. */
export const sentences: Record<string, { fonts: string[]; lines: string[] }> = {
  Turkish: {
    fonts: ["Noto Sans", "Noto Serif", "FreeSerif"],
    lines: [
      "Siparişiniz yarın öğleden sonra teslim edilecek",
      "Ödeme başarıyla alındı, teşekkür ederiz",
      "İstanbul şubemiz çarşamba günü kapalıdır",
      "Toplam tutar: 1.250,00",
      "Değişiklik için müşteri hizmetlerini arayın",
    ],
  },
  Vietnamese: {
    fonts: ["Noto Sans", "Noto Serif", "FreeSerif"],
    lines: [
      "Đơn hàng của bạn sẽ được giao vào ngày mai",
      "Chuyển khoản thành công",
      "Cửa hàng đóng cửa lúc 21 giờ mỗi tối",
      "Tổng cộng: 350.000",
      "Vui lòng giữ lại hóa đơn để đổi trả",
    ],
  },
  German: {
    fonts: ["Noto Sans", "Noto Serif", "FreeSerif"],
    lines: [
      "Ihre Bestellung wird morgen früh geliefert",
      "Die Überweisung wurde ausgeführt",
      "Unser Geschäft in der Hauptstraße öffnet um 9 Uhr",
      "Gesamtbetrag: 48,90",
      "Für Rückfragen stehen wir zur Verfügung",
    ],
  },
  Russian: {
    fonts: ["Noto Sans", "Noto Serif", "FreeSerif"],
    lines: [
      "Ваш заказ будет доставлен завтра утром",
      "Перевод успешно выполнен",
      "Магазин закрывается в 21 час",
      "Итого: 1 250,00",
      "Сохраняйте чек до конца гарантии",
    ],
  },
  Greek: {
    fonts: ["Noto Sans", "Noto Serif", "FreeSerif"],
    lines: [
      "Η παραγγελία σας θα παραδοθεί αύριο",
      "Η πληρωμή ολοκληρώθηκε με επιτυχία",
      "Το κατάστημα κλείνει στις 21 το βράδυ",
      "Σύνολο: 48,90",
      "Κρατήστε την απόδειξη για αλλαγές",
    ],
  },
  Arabic: {
    fonts: ["Noto Sans Arabic", "Noto Naskh Arabic", "FreeSerif"],
    lines: [
      "سيتم توصيل طلبك صباح الغد",
      "تم تحويل مبلغ ٢٥٠ ريال إلى حسابك",
      "يغلق المتجر في الساعة ١٠ مساء",
      "رقم الطلب ٧٨٤٣٦",
      "يرجى الاحتفاظ بالفاتورة لمدة 14 يوما",
    ],
  },
  Persian: {
    fonts: ["Noto Sans Arabic", "Noto Naskh Arabic", "FreeSerif"],
    lines: [
      "سفارش شما فردا صبح تحویل داده خواهد شد",
      "پرداخت با موفقیت انجام شد",
      "فروشگاه ساعت ۱۰ شب بسته است",
      "شماره پیگیری ۷۸۴۳۶",
      "رسید را تا چهار روز نگه دارید",
    ],
  },
  Hebrew: {
    fonts: ["Noto Sans Hebrew", "Noto Serif Hebrew", "FreeSerif"],
    lines: [
      "ההזמנה שלך תגיע מחר בבוקר",
      "התשלום התקבל בהצלחה",
      "החנות נסגרת בשעה 21 בערב",
      "סכום לתשלום 250",
      "יש לשמור את הקבלה להחלפה",
    ],
  },
  Hindi: {
    fonts: ["Noto Sans Devanagari", "Noto Serif Devanagari", "FreeSerif"],
    lines: [
      "आपका ऑर्डर कल सुबह पहुंच जाएगा",
      "भुगतान सफलतापूर्वक हो गया है",
      "दुकान रात 9 बजे बंद होती है",
      "कुल राशि 2500",
      "कृपया रसीद संभाल कर रखें",
    ],
  },
  Thai: {
    fonts: ["Noto Sans Thai", "Noto Serif Thai", "FreeSerif"],
    lines: [
      "คำสั่งซื้อของคุณจะจัดส่งในวันพรุ่งนี้",
      "โอนเงินสำเร็จแล้ว",
      "ร้านปิดเวลา 21 นาฬิกาทุกวัน",
      "ยอดรวม 350 บาท",
      "กรุณาเก็บใบเสร็จไว้เป็นหลักฐาน",
    ],
  },
  Tamil: {
    fonts: ["Noto Sans Tamil", "Noto Serif Tamil", "FreeSerif"],
    lines: [
      "உங்கள் பொருள் நாளை காலை வந்து சேரும்",
      "பணம் வெற்றிகரமாக செலுத்தப்பட்டது",
      "கடை இரவு 9 மணிக்கு மூடப்படும்",
      "மொத்த தொகை 2500",
      "ரசீதை பத்திரமாக வைத்திருங்கள்",
    ],
  },
  Bengali: {
    fonts: ["Noto Sans Bengali", "Noto Serif Bengali", "FreeSerif"],
    lines: [
      "আপনার অর্ডার আগামীকাল সকালে পৌঁছাবে",
      "টাকা সফলভাবে পাঠানো হয়েছে",
      "দোকান রাত ৯ টায় বন্ধ হবে",
      "মোট ২৫০০ টাকা",
      "অনুগ্রহ করে রসিদটি রেখে দিন",
    ],
  },
};
