      - component: ap:table
        props:
          columns:
            - {key: id, header: Ticket}
            - {key: subject, header: Subject}
        # The rows are the list "tickets" in what the tool gives.
        bindings:
          rows: {source: tool, ref: desk_list, args: {}, select: tickets}
