# Sample results for the tools of gallery.yaml.
tool:
  desk_list:
    tickets:
      - {id: T-1042, subject: Charged twice for March, waiting: 52m}
      - {id: T-1047, subject: Invoice lacks the VAT number, waiting: 31m}
      - {id: T-1051, subject: Card was declined, waiting: 9m}
  desk_volume:
    days:
      - {day: Mon, opened: 31, closed: 22}
      - {day: Tue, opened: 38, closed: 29}
      - {day: Wed, opened: 27, closed: 34}
      - {day: Thu, opened: 33, closed: 31}
      - {day: Fri, opened: 24, closed: 36}
      - {day: Sat, opened: 12, closed: 18}
      - {day: Sun, opened: 9, closed: 11}
